"""What the tests share: the real server, a mock of it, and agents that count their executions."""
