"""The papers' protocols and published figures."""
