import tui_ir


def test_an_index_keeps_its_grades_through_an_edit_but_not_a_replacement(cluster):
    def push(text):
        tui_ir.push([{"id": "1", "text": text}], url, replace=True)
        return tui_ir.open(url).judgments()

    url = cluster.new_url()
    judgments = push("a creature stalks the freighter")
    judgments.grade(judgments.add_topic("creature"), "1", 2)
    assert push("a creature stalks the old freighter").qrels() == {"u1": {"1": 2}}
    assert push("simmer lentils with onions").qrels() == {}
    assert push("a creature stalks the freighter").qrels() == {"u1": {"1": 2}}
