"""Scenarios, the batched world and sensor models."""
