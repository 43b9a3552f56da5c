import tui_ir
from tui_ir.tui.workbench.workbench import Workbench


async def test_the_trace_names_a_servers_documents(explore, pushed, topics):
    collection = tui_ir.open(pushed("classroom"))
    collection.benchmark = collection.load_benchmark(*topics[1::2])
    best = collection.search("storm wind rain")[0]
    async with explore(Workbench(collection), (80, 24), tab="evaluate") as user:
        await user.press("down", "tab", "z")
        assert best.fields["title"] in user.sees() and "AP = (1/1" in user.sees()
        await user.press("n", *"nDCG", "enter")
        assert best.fields["title"][:8] in user.sees() and "ideal grade" in user.sees()
