"""Result tables, expressions over them, and the verdict that gates give."""
