"""The hunt: any disagreement at all, by proof where the game is small and by steered search where it is not."""
