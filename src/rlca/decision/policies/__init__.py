"""Whatever values the candidates: models and baselines."""
