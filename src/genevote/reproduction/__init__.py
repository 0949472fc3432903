"""The two papers' tables: as published, under their protocols, and leak-free."""
