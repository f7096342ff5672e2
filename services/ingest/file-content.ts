export * from '../../graph/file-content.ts';
