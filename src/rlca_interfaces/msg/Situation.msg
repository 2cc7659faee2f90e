# Every boat of a batch of training episodes, as of now. Arrays hold one boat after another.
float32[] observations
bool[] masks  # The actions allowed.
int64[] categories  # For category-based exploration; empty if the task has none.
