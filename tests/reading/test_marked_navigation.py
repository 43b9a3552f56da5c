import tui_ir


def test_what_a_site_keeps_from_search_is_left_out_and_a_dinner_menu_is_not(write):
    page = '<html><div class=nosearch>Choose any three</div><ul class="menu"><li>Soup</ul>'
    (hit,) = tui_ir.open(write("a.html", page)).search("*")
    assert hit.fields["text"] == "Soup"
