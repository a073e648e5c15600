export const access = {
  setup_done: 'The first admin exists already. Sign in instead.',
  setup_token_invalid:
    'This is not the setup link that the server printed. Copy the whole link from its output.',
  wrong_name_or_password: 'The name or the password is wrong.',
  wrong_password: 'The current password is wrong.',
  too_many_attempts:
    'Too many wrong passwords. Try again in {seconds, plural, one {# second} other {# seconds}}.',
  sign_in_needs_http: 'Signing in sets a cookie, which a WebSocket cannot do. Send it over HTTP.',
  last_admin: 'That would leave no admin who can sign in. Make someone else an admin first.',
  user_not_found: 'There is no such user.',
  user_name_taken: 'A user named {name} exists already.',
  user_managed_by_provider: '{name} uses single sign-on, so the provider keeps the password and groups.',
  password_needs_user: 'Only a signed-in person has a password to change; a token has none.',
  invite_invalid: 'This link has expired or has been used. Ask an admin for a new one.',
  group_not_found: 'There is no group named {name}.',
  admin_takes_no_scopes:
    'The admin role covers everything and takes no scopes. Remove them, or choose another role.',
  cluster_selector_blank: 'The cluster selector is blank. Leave it out to mean every cluster.',
  grant_selector_blank: 'The node selector is blank. Leave it out to mean every node.',
  too_many_patterns:
    'These grants name more than {limit} clusters, keys and namespaces. Use * to cover several at once.',
  token_not_found: 'There is no such token.',
  token_revoked: 'The token {name} has been revoked. Create a new one.',
  token_expired: 'The token {name} has expired. Create a new one.',
  paused_user_disabled:
    '{name} is disabled, so their tokens are paused. They resume when an admin enables {name}.',
  paused_provider_refused:
    'The sign-in provider no longer confirms {name}, so their tokens are paused. They resume when {name} signs in to Taintdeck again.',
  paused_provider_silent:
    'The sign-in provider has given no answer about {name} for too long, so their tokens are paused. They resume when it answers, or when {name} signs in to Taintdeck again.',
  paused_sign_in_due:
    '{name} has not signed in for a week, so their tokens are paused. They resume when {name} signs in to Taintdeck again.',
  token_not_active: 'The token {name} no longer works, so it cannot be changed. Create a new one.',
  token_name_reserved: 'The name {name} belongs to the token from TAINTDECK_ADMIN_TOKEN. Choose another.',
  token_expiry_past: 'The expiry must be in the future.',
  token_exceeds_creator:
    'Grant {position} allows more than the creator of the token may do. Narrow its role or scopes.',
  token_line_too_long: 'Tokens may create tokens only {limit} deep. Create this one as a person.',
  token_creator_lacks_right:
    'The token allows this, but its creator no longer holds the {role} right that it needs.',
  grant_lacks_cluster: 'This needs the {role} role in {cluster}.',
  grant_lacks_node:
    'No {role} grant in {cluster} covers the taints of {hasNode, select, yes {the node {node}} other {this node}}.{hasScopes, select, yes { The grants there cover only nodes that match {scopes}.} other {}}',
  grant_lacks_namespace: 'No {role} grant in {cluster} covers the namespace {namespace}.',
  grant_lacks_key:
    'No {role} grant that applies {hasNode, select, yes {to the node {node}} other {here}} covers the key {key} in {cluster}.{hasScopes, select, yes { They cover only {scopes}.} other {}}',
  grant_lacks_effect:
    'No {role} grant that covers {key} {hasNode, select, yes {on the node {node}} other {here}} allows {effect} in {cluster}.',
  grant_lacks_every_key:
    'A toleration without a key matches every taint, so it needs an {role} grant with no limit on keys.',
  grant_lacks_every_effect:
    'A toleration without an effect matches all three, so it needs an {role} grant that includes NoExecute and the other two.',
  holder_not_active: 'This account is disabled, paused, removed, expired or revoked, so it can do nothing.',
  check_needs_field: 'That question needs {field}.',
  access_changed: 'Your access has changed, so this stream has ended. Subscribe again.',
  origin_not_allowed:
    'The request came from a page at {origin}, which is not this server. Behind a proxy, set TAINTDECK_PUBLIC_URL.',
  host_not_allowed:
    'This server does not answer to the name {host}. Set TAINTDECK_PUBLIC_URL, or add the name to TAINTDECK_ALLOWED_HOSTS.',
  query_too_deep: 'The query nests deeper than the limit of {limit}.',
  query_too_costly: 'The query costs more than the limit of {limit}. Ask for fewer fields, or split it.',
  query_too_long: 'The query has more than {limit} tokens. Pass large values as variables.',
  too_many_operations: 'This connection already runs {limit} operations. End one first.',
  sso_not_set_up: 'Single sign-on is not set up on this server.',
  sso_unreachable: 'The sign-in provider cannot be reached. Try again shortly.',
  sso_expired: 'The sign-in took too long, or began in another browser. Start again.',
  sso_refused: 'The provider did not confirm who you are. Start again; the server log has the cause.',
  sso_user_disabled: 'Your account is disabled here. An admin can enable it again.',
} as const;
