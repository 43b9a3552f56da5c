"""Every tab, by its name."""

from typing import Any

from tui_ir.tui.tab import Tab
from tui_ir.tui.workbench.state import TabName


def tab_class(name: TabName) -> type[Tab[Any]]:
    """A tab is imported when it is first wanted, so that the first screen waits for no other."""
    match name:
        case "search":
            from tui_ir.tui.search.tab import SearchTab

            return SearchTab
        case "index":
            from tui_ir.tui.index.tab import IndexTab

            return IndexTab
        case "evaluate":
            from tui_ir.tui.evaluate.tab import EvaluateTab

            return EvaluateTab
        case "judge":
            from tui_ir.tui.judge.tab import JudgeTab

            return JudgeTab
        case "learn":
            from tui_ir.tui.learn.tab import LearnTab

            return LearnTab
        case "walk":
            from tui_ir.tui.walk.tab import WalkTab

            return WalkTab
        case "recommend":
            from tui_ir.tui.recommend.tab import RecommendTab

            return RecommendTab
