/** What the views are made of, and the API also needs. */
package io.fastload.cli.console.views.internal;
