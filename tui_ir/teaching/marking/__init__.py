"""Checks what a student's program wrote, and finds out what it computed instead."""
