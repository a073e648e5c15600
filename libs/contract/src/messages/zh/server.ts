import type { server as english } from '../en/server';

export const server: Record<keyof typeof english, string> = {
  invalid_input: '请求中的 {field} 无效：{problem}',
  invalid_json: '请求体不是有效的 JSON。',
  invalid_request: '无法读取该请求。',
  invalid_text: '请求含有 NUL 字符或损坏的 Unicode，无法保存。',
  invalid_cursor: '该游标不是此列表给出的。请从第一页重新开始。',
  body_too_large: '请求体超过了 {limit} 的上限。',
  download_too_large: '结果超过了 GraphQL 单次返回的上限 {limit}。请缩小范围，或改用 {path}。',
  reply_too_large: '响应将超过 {values, number} 个值或 {limit}。请减少字段或缩小分页。',
  too_many_requests: '你同时进行的请求超过了在本服务器上的份额，请在 {seconds} 秒后重试。',
  route_not_found: '不存在 {method} {path}。',
  not_signed_in: '请登录，或通过 Authorization: Bearer TOKEN 发送有效令牌。',
  role_required: '此操作需要 {role} 角色。',
  metrics_need_full_sight: '读取指标需要不限定集群和命名空间的授权。',
  changed_since_read: '在你读取之后，其他人修改了此项，因此未保存任何内容。请重新读取。',
  database_unavailable: '无法连接数据库，请稍后重试。',
  internal_error: '服务器出错。原因记录在日志中，请求编号为 {requestId}。',
  server_unreachable: '无法连接位于 {url} 的 Taintdeck。',
  unexpected_reply: '服务器返回了 {status}，但内容并非来自 Taintdeck。',
};
