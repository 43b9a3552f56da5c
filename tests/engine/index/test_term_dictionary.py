from hypothesis import example, given
from hypothesis import strategies as st

from tui_ir.engine.index.term_dictionary import dictionary_of, union_of

# Few pieces, so that many strings share their first eight bytes, or end within them.
strings = st.lists(st.sampled_from(["a", "b", "ñ", "語", "😀", " ", "abcdefg"]), max_size=4)
lists = st.lists(strings.map("".join), max_size=30)


@given(lists)
@example(["abcdefgh", "abcdefghi", "abcdefg", "", "abcdefgh", "", "abcdefgñ", "abcdefgé"])
def test_a_dictionary_is_the_sorted_set(given):
    dictionary, places = dictionary_of(given)
    assert dictionary.tolist() == sorted(set(given))
    assert [dictionary[place] for place in places] == given
    assert [dictionary.find(string) for string in given] == places.tolist()


@given(st.lists(lists, min_size=1, max_size=3))
def test_a_union_places_every_entry(given):
    union, places = union_of([dictionary_of(own)[0] for own in given])
    assert union.tolist() == sorted(set().union(*given))
    assert [union.take(own) for own in places] == [sorted(set(own)) for own in given]
