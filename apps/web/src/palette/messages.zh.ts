import { translated } from '../i18n/translated';
import { en } from './messages.en';

export const palette = translated(en, {
  search: '搜索',
  placeholder: '查找集群、节点、工作负载、Pod 或污点键',
  results: '结果',
  pages: '页面',
  types: { cluster: '集群', workload: '工作负载', node: '节点', 'taint-key': '污点键', pod: 'Pod' },
  searching: '正在搜索…',
  nothing: '未找到任何内容',
  everywhere: '搜索所有集群，而不只是所选集群',
  keys: '↑ ↓ 移动，Enter 打开，Esc 关闭',
});
