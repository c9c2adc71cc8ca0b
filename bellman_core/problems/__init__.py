"""What is solved: the MDP, grids, files and Gymnasium."""
