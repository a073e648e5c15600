export { TaintEditorPage as default } from '../../../plans/taints/taint-editor-page';
