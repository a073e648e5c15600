export { TolerationEditorPage as default } from '../../../plans/tolerations/toleration-editor-page';
