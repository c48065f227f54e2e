"""Change sets: several actions that are planned together, approved once, run in order and verified.

Start at `service.py`.
"""
