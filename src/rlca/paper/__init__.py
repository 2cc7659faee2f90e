"""The reproduction of the paper: its study, figures and results."""
