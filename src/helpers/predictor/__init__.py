"""The trained model as a tool: calibrating, saving and loading it, and scoring and explaining new comments."""
