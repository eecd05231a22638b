/** A pass's name, which may wrap after each underscore. */
export const PassName = ({ name }: { name: string }) =>
  name.split(/(?<=_)/).flatMap((word, index) => [word, <wbr key={index} />]);
