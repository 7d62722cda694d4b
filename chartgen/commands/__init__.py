"""The work behind each command. Nothing here prints or exits."""
