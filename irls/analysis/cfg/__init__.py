"""The control-flow graph of a body: its order, dominators, loops and reachability."""
