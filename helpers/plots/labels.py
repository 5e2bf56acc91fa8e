"""Axis labels from the names of columns."""

from matplotlib.axes import Axes

from helpers.stats.inputs import label

# The course's own columns. Any other name is shown as it is: a unit is never guessed.
_COLUMNS = {
    "distance_mpc": "distance (Mpc)",
    "velocity_km_s": "velocity (km/s)",
    "log_v_km_s": "log₁₀ rotation speed (km/s)",
    "log_mstar_msun": "log₁₀ stellar mass (Suns)",
    "log_ie_lsun_pc2": "log₁₀ surface brightness (Suns/pc²)",
    "log_sigma_km_s": "log₁₀ velocity dispersion (km/s)",
    "log_re_kpc": "log₁₀ radius (kpc)",
    "mu_mag": "distance modulus (mag)",
    "time_day": "time (days)",
    "flux_erg_s_cm2_angstrom": "flux (erg/s/cm²/Å)",
    "income_francs": "income (francs)",
    "food_expenditure_francs": "food expenditure (francs)",
    "employed_thousands": "employed (thousands)",
    "decimal_year": "year",
    "co2_ppm": "CO₂ (ppm)",
    "parent_height_in": "parents' height (inches)",
    "child_height_in": "child's height (inches)",
    "population_millions": "population (millions)",
    "time_s": "time (s)",
    "voltage_v": "voltage (V)",
    "time_h": "time (h)",
    "yeast_amount": "amount of yeast",
    "height_punti": "height (punti)",
    "distance_punti": "distance (punti)",
    "temperature_f": "temperature (°F)",
}


def label_for(name: str) -> str:
    """The label of a column. Its dollar signs are escaped, or Matplotlib would see a formula.

    >>> label_for("distance_mpc"), label_for("depth_m")
    ('distance (Mpc)', 'depth_m')
    """
    return _COLUMNS.get(name, name.replace("$", r"\$"))


def label_axes(ax: Axes, x: object, y: object) -> Axes:
    """Label the axes with the names and units of two columns of a table."""
    ax.set_xlabel(label_for(label(x, "x")))
    ax.set_ylabel(label_for(label(y, "y")))
    return ax
