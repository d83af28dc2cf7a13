// The presenter's pages take their token out of the address bar, so a reload comes here, and goes back.
const keptQuery = sessionStorage.getItem(`warpglass ${location.pathname}`);
if (keptQuery && !location.search) location.replace(location.pathname + keptQuery);
document.body.style.cssText =
  "font: 18px/1.5 system-ui, sans-serif; max-width: 36em; margin: 15vh auto; padding: 1em";
