"""Speed and memory, as ratios in one run. docs/figures.md gives the method."""
