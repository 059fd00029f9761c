// The bundler turns these files into strings.
declare module "*.sh" {
  const text: string;
  export default text;
}
