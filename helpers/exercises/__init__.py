"""Stating an exercise, and checking an answer to it."""

from helpers.exercises.authoring import Exercise
from helpers.exercises.personal import PersonalData
from helpers.exercises.problems import Problem
from helpers.exercises.shortcuts import LEAST_SQUARES_ROUTINES

__all__ = ["LEAST_SQUARES_ROUTINES", "Exercise", "PersonalData", "Problem"]
