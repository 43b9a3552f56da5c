"""The user's own judgments: their log, pools to judge, and agreement between judges."""
