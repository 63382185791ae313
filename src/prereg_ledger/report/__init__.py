"""The answers that commands give, as plain data. `render` turns them into text."""
