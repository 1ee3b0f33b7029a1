"""The forms that numbers come in (lists, masks and labels), and results in the same form."""
