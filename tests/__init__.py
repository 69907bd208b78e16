"""Expected values come from publications, peers or hand arithmetic, never from our own output."""
