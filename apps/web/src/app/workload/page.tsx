export { WorkloadPage as default } from '../../workload/workload-page';
