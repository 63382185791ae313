"""Renderers. They decide nothing."""
