// Shows the server's refusal of a form beside the field that it names.

import { RequestError } from "../../../protocol/js/inarow.js";
import { errorMessage } from "../text/errors.js";

/**
 * Throws the error again if it names none of `fields`.
 * @param {import("./fields.js").Form} form
 * @param {unknown} error
 * @param {Record<string, string>} fields The form's field for each field of the request.
 */
export function showRefusal(form, error, fields) {
  const field = error instanceof RequestError && fields[error.field ?? ""];
  if (!field) throw error;
  form.showError({ field, text: errorMessage(error) });
}
