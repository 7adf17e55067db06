"""Plants bugs in the algorithms mechanically, and lists those that the suites miss."""
