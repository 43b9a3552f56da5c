"""Files in, records out; and topics, qrels and runs both ways. One module a format."""
