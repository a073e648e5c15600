import type { rules as english } from '../en/rules';

export const rules: Record<keyof typeof english, string> = {
  rule_name_invalid:
    '规则名称“{name}”最多 63 个字符，只能包含小写字母、数字、连字符和点，且须以字母或数字开头和结尾。',
  rule_needs_one_demand: '规则 {name} 必须且只能设置“carry”和“never”之一。',
  rule_taint_is_removal: '“{spec}”表示移除。要禁止某个污点，请去掉连字符并用“never”给出。',
  rule_taint_not_lasting: '规则不能约束 {key}：该污点归控制器所有，或随节点状态出现和消失。',
  rule_tolerated_by_needs_carry:
    '规则 {name} 设置了“toleratedBy”，它只能与“carry”一起使用，不能与“never”一起使用。',
  rule_namespace_invalid:
    '“{namespace}”不是命名空间。请逐个给出名称，只用小写字母、数字和连字符，* 可匹配任意字符。',
  rule_selects_nothing: '不可能有对象匹配“{selector}”。逗号表示“且”；要表示“或”，请写 key in (a,b)。',
  rule_contradiction:
    '规则 {first} 与 {second} 对 {key} 的要求相互矛盾，且同一节点可能同时匹配两者。请收窄其中一条的选择器或集群范围，以排除另一条的节点。',
  rule_exists: '已有名为 {name} 的规则。',
  rule_not_found: '没有名为 {name} 的规则。',
  rule_renamed: '规则的名称（{name}）不可更改。请新建一条规则，再删除这一条。',
  rule_forbidden:
    '更改规则 {name} 需要一项编辑者授权，且须在它可能涵盖的所有节点和集群上涵盖 {key}。如果你的授权只针对部分集群，请列出集群名称。',
  rules_too_many: '节点池规则最多 {limit, number} 条。',
  rules_file_syntax: '{file} 第 {line} 行：不是有效的 YAML。{problem}',
  rules_file_empty: '{file} 中没有“rules”列表。要表示没有规则，请写“rules: []”。',
  rules_file_unknown_field: '{file} 第 {line} 行：这里没有“{field}”字段。可用的字段有 {known}。',
  rules_file_wrong_type:
    '{file} 第 {line} 行：{field} 必须是{expected, select, list {列表} mapping {一组字段} names {至少含一个名称的列表} boolean { true 或 false} other {非空文本}}。',
  rules_file_needs_quotes: '{file} 第 {line} 行：{field} 以“!”开头，请给它加上引号。',
  rules_file_repeated: '{file} 第 {line} 行：又有一条规则名为 {name}。',
  dedication_needs_hard_taint:
    'PreferNoSchedule 挡不住任何 Pod。请用 NoSchedule 或 NoExecute 来设置专用节点池。',
};
