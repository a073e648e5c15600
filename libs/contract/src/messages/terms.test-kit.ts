/** One Chinese word for one thing: the English term, its word, and the rivals that no message may use. */
const terms: [english: RegExp | null, word: string, rivals?: RegExp][] = [
  [/\bPending\b/, 'Pending', /待调度/],
  [/\bgaps? in (the record|these)|\bhistory has .*gap/i, '缺口', /记录中断|空缺/],
  [/\bdisruption budget/i, '干扰预算', /中断预算/],
  [/\bdegraded\b/i, '降级'],
  [/\brevok/i, '吊销'],
  [null, '问题', /检查结果|发现项/],
  [/\ball clusters\b/i, '所有集群', /全部集群/],
  [null, '应用计划', /执行计划/],
  [null, '对比', /跨集群比较/],
  [null, '腾空', /排空|排干/],
  [null, '封锁', /警戒/],
  [null, '驱逐', /逐出|驱离/],
  [null, '选择器', /选择算符/],
  [null, '操作符', /运算符/],
  [null, '撤销', /还原/],
  [null, '属主', /所有者的 Pod/],
  [null, '命名空间', /名字空间/],
  [null, '节点池', /资源池/],
  [null, '凭据', /凭证/],
  [null, '账号', /账户|帐号|帐户/],
  [null, '示例', /样例/],
  [null, '你', /您/],
];

/** Each Chinese message that strays from the terms, by its key. */
export function strayTerms(english, chinese, key = ''): string[] {
  if (typeof chinese !== 'string')
    return Object.keys(chinese).flatMap((name) => strayTerms(english[name], chinese[name], `${key}/${name}`));
  return terms
    .filter(
      ([term, word, rivals]) => rivals?.test(chinese) || (term?.test(english) && !chinese.includes(word)),
    )
    .map(([, word]) => `${key} should say ${word}: ${chinese}`);
}
