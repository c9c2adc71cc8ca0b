"""Films of the Bellman equation, from any small MDP."""
