"""The lessons without Python: decks of slides, and the pages of the site."""
