"""The messages of the protocol, generated from its .proto files."""
