import pytest


@pytest.mark.parametrize("scheme", ["https://", "htps://", "https:/", "https//", ""])
def test_a_password_is_not_repeated_however_the_scheme_is_typed(scheme, command):
    refusal = command.refusal("search", f"{scheme}ana:sesame@localhost:9200/notes", "sun")
    assert "may hold no password" in refusal and "sesame" not in refusal


def test_a_mail_address_in_a_query_is_no_login(command):
    assert "Hurricane" in command("search", "classroom", "from:ana@example.org hurricane")
