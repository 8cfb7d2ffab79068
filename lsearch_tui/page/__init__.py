"""Seeing and acting on a page, with any driver: aiming, input, snapshots, and their scripts."""
