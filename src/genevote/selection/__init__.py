"""One gene selector a module, and their ensemble."""
