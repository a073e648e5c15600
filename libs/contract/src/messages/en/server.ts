export const server = {
  invalid_input: 'The request is not valid at {field}: {problem}',
  invalid_json: 'The body is not valid JSON.',
  invalid_request: 'The request could not be read.',
  invalid_text: 'The request holds a NUL character or broken Unicode, which cannot be stored.',
  invalid_cursor: 'The cursor is not one that this list gave. Start again from the first page.',
  body_too_large: 'The body is larger than the limit of {limit}.',
  download_too_large:
    'The result is larger than the {limit} that GraphQL returns at once. Narrow it, or use {path}.',
  reply_too_large:
    'The reply would hold more than {values, number} values or {limit}. Ask for fewer fields or a smaller page.',
  too_many_requests:
    'You have more requests open than your share of this server allows. Try again in {seconds, plural, one {# second} other {# seconds}}.',
  route_not_found: 'There is no {method} {path}.',
  not_signed_in: 'Sign in, or send a valid token as Authorization: Bearer TOKEN.',
  role_required: 'This needs the {role} role.',
  metrics_need_full_sight: 'Metrics need a grant that is not limited to some clusters or namespaces.',
  changed_since_read: 'Someone else has changed this since you read it, so nothing was saved. Read it again.',
  database_unavailable: 'The database cannot be reached. Try again shortly.',
  internal_error: 'Something went wrong on the server. Its log has the cause under request {requestId}.',
  server_unreachable: 'Taintdeck at {url} cannot be reached.',
  unexpected_reply: 'The server answered {status} with something that is not from Taintdeck.',
} as const;
