"""Plans that nobody froze, or not yet: what their own history shows."""
