"""The System One protocol: a client for decision models, and the embedded decider as a server."""
