version: v2
lint:
  use: [STANDARD, COMMENTS]
  # The four membership calls share their messages, so that a learner picks the
  # call from the rules and is otherwise the same under each.
  ignore_only:
    RPC_REQUEST_RESPONSE_UNIQUE: [fallible/v1/teacher.proto]
    RPC_REQUEST_STANDARD_NAME: [fallible/v1/teacher.proto]
    RPC_RESPONSE_STANDARD_NAME: [fallible/v1/teacher.proto]
breaking:
  use: [FILE]
